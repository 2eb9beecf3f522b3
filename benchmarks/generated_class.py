"""Generated C++ solutions to Battle City, and disguised copies of them.

All share a handed-out template and one algorithm. They differ in some thirty choices of style.
"""

import re
from random import Random

TEMPLATE = """#include <bits/stdc++.h>
using namespace std;
int _R, _C; char _g[305][305]; int _d[305][305];
bool _read() {
  if (scanf("%d %d", &_R, &_C) != 2 || _R == 0) return false;
  for (int _i = 0; _i < _R; _i++) { if (scanf("%s", _g[_i]) != 1) return false; }
  return true;
}"""
# ⟨a¦b⟩ is a choice, and a word that starts with _ is a name.
FUNCTIONS = [
    """⟨const int _dx[4] = {⟨1, -1, 0, 0¦0, 0, 1, -1¦-1, 0, 1, 0¦0, 1, 0, -1⟩}, _dy[4] = {DY};
¦int _dx[] = {⟨1, -1, 0, 0¦0, 0, -1, 1¦1, 0, -1, 0⟩};
int _dy[] = {DY};
⟩⟨const int _inf = 1e9;¦const int _inf = 1 << 29;¦enum { _inf = 999999 };⟩
struct _S { ⟨int _x, _y, _t;¦int _x; int _y; int _t;⟩
  ⟨bool operator<(const _S &_o) const { return ⟨_t > _o._t¦_o._t < _t¦this->_t > _o._t⟩; }
¦friend bool operator<(_S _a, _S _b) { return ⟨_a._t > _b._t¦_b._t < _a._t⟩; }
⟩};""",
    """bool _ok(int _x, int _y) {
  ⟨if (_x < 0 || _y < 0 || _x >= _R || _y >= _C) return false;
¦if (_x < 0 || _x >= _R) return false;
  if (_y < 0 || _y >= _C) return false;
¦if (!(0 <= _x && _x < _R && 0 <= _y && _y < _C)) return 0;
¦if (_x == -1 || _x == _R || _y == -1 || _y == _C) return false;
¦if (min(_x, _y) < 0 || _x > _R - 1 || _y > _C - 1) return false;
⟩  ⟨return _g[_x][_y] != 'S' && _g[_x][_y] != 'R';¦char _c = _g[_x][_y];
  return !(_c == 'R' || _c == 'S');¦return strchr("YTEB", _g[_x][_y]) != NULL;¦
  switch (_g[_x][_y]) { case 'R': case 'S': return false; }
  return true;⟩
}""",
    """void _clear() {
  ⟨memset(_d, 0x3f, sizeof ⟨_d¦(_d)⟩);¦LOOP(_i,_R) LOOP(_j,_C) _d[_i][_j] = _inf;¦
  LOOP(_i,_R) fill(_d[_i], _d[_i] + _C, _inf);¦fill_n(&_d[0][0], 305 * 305, _inf);⟩
}""",
    """_S _find() {
  ⟨LOOP(_i,_R) LOOP(_j,_C) if (⟨_g[_i][_j] == 'Y'¦'Y' == _g[_i][_j]⟩) return {_i, _j, 0};
  return {};¦_S _s;
  LOOP(_i,_R) LOOP(_j,_C) {
    if (_g[_i][_j] != 'Y') continue;
    _s._x = _i; _s._y = _j; _s._t = 0;
  }
  return _s;¦int _a = 0, _b = 0;
  LOOP(_i,_R) if (char *_p = strchr(_g[_i], 'Y')) { _a = _i; _b = _p - _g[_i]; }
  return _S{_a, _b, 0};⟩
}""",
    """int _search(⟨_S _s¦const _S &_s⟩) {
  priority_queue<_S⟨¦, vector<_S> ⟩> _q;
  ⟨_q.push(_s);
  _d[_s._x][_s._y] = 0;¦_d[_s._x][_s._y] = _s._t;
  _q.emplace(_s);¦_q.push(_s);⟩
  ⟨while (!_q.empty())¦while (_q.size())¦while (_q.size() > 0)¦for (; !_q.empty();)⟩ {
    _S _u = _q.top();
    _q.pop();
    ⟨¦if (_u._t > _d[_u._x][_u._y]) continue;¦if (_d[_u._x][_u._y] < _u._t) continue;⟩
    if (⟨_g[_u._x][_u._y] == 'T'¦'T' == _g[_u._x][_u._y]⟩) return ⟨_u._t¦_d[_u._x][_u._y]⟩;
    LOOP(_k,4) {
      ⟨int _a = _u._x + _dx[_k], _b = _u._y + _dy[_k];¦int _a = _dx[_k] + _u._x;
      int _b = _dy[_k] + _u._y;¦int _a = _u._x, _b = _u._y;
      _a += _dx[_k]; _b += _dy[_k];⟩
      if (⟨!_ok(_a, _b)¦_ok(_a, _b) == false¦not _ok(_a, _b)⟩) continue;
      ⟨int _w = _u._t + (_g[_a][_b] == 'B' ? 2 : 1);¦int _w = _u._t + 1;
      if (_g[_a][_b] == 'B') ⟨_w++¦++_w¦_w += 1⟩;¦int _w = 1 + (_g[_a][_b] == 'B') + _u._t;¦int _w;
      if (_g[_a][_b] != 'B') _w = _u._t + 1; else _w = _u._t + 2;⟩
      ⟨if (_w < _d[_a][_b]) { _d[_a][_b] = _w; PUSH }¦if (_d[_a][_b] <= _w) continue;
      PUSH
      _d[_a][_b] = _w;¦if (_d[_a][_b] > _w) { PUSH _d[_a][_b] = _w; }⟩
    }
  }
  return -1;
}""",
    """int main(⟨¦void⟩) {
  ⟨while (_read()) {¦for (;;) {
    if (!_read()) break;¦while (true) {
    if (_read() == false) return 0;⟩
    _clear();
    ⟨printf("%d\\n", _search(_find()));¦_S _s = _find();
    cout << _search(_s) << endl;¦int _w = _search(_find());
    if (_w < 0) puts("-1"); else printf("%d\\n", _w);⟩
  }⟨¦
  return 0;⟩
}""",
]
LOOPS = [
    r"for (int \1 = 0; \1 < \2; \1++)",
    r"for (int \1 = 0; \1 < \2; ++\1)",
    r"for (int \1 = 0; \1 != \2; \1 += 1)",
    r"for (int \1 = \2 - 1; \1 >= 0; \1--)",
]
PUSHES = [
    "_q.push({_a, _b, _w});",
    "_q.push(_S{_a, _b, _w});",
    "_S _v = {_a, _b, _w}; _q.push(_v);",
]
FILLERS = ["int _z{} = 0;", 'if (false) puts("{}");', "assert(_R + {} > 0);", "(void) {};"]


def solution(rng: Random) -> list[str]:
    """The parts of a program, with names still to be chosen."""
    loop, parts = rng.choice(LOOPS), [TEMPLATE]
    for part in FUNCTIONS:
        while "⟨" in part:
            part = re.sub("⟨([^⟨⟩]*)⟩", lambda found: rng.choice(found[1].split("¦")), part)
        part = re.sub(r"LOOP\((\w+),(\w+)\)", loop, part).replace("PUSH", rng.choice(PUSHES))
        if rows := re.search(r"_dx\[4?\] = \{(.*?)\}", part):
            part = part.replace("DY", ", ".join(reversed(rows[1].split(", "))))
        parts.append(part)
    return parts


def written(parts: list[str], rng: Random) -> str:
    """With names of its own."""
    suffix = str(rng.randrange(10**6))
    return re.sub(r"\b_(\w+)", rf"v\1_{suffix}", "\n\n".join(parts)) + "\n"


def disguised(parts: list[str], rng: Random, insertions: int) -> str:
    """Renamed, reformatted and commented, with functions reordered and idle statements added."""
    helpers = parts[2:5]
    rng.shuffle(helpers)
    lines = "\n".join([*parts[:2], *helpers, *parts[5:]]).split("\n")
    inside = [at for at, line in enumerate(lines) if line.startswith("  ") and line.endswith(";")]
    for at in rng.sample(inside, insertions):
        lines[at] += " " + rng.choice(FILLERS).format(at)
    text = "\n".join(line + rng.choice(["", "", " // 处理", " /* step */"]) for line in lines)
    text = text.replace(" = ", "=").replace(" - ", "-").replace(") {", ")\n{")
    return written([text], rng)
