// Copied from a web page together with its line numbers.
 1 #include <algorithm>
 2 #include <iostream>
 3 #include <queue>
 4 using namespace std;
 5
 6 const int INF = 1000000000;
 7 const int DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};
 8 int rows, cols;
 9 char grid[305][305];
10 int best[305][305];
11
12 struct State {
13     int r, c, turns;
14     bool operator<(const State &other) const { return turns > other.turns; }
15 };
16
17 int fewestTurns(int startR, int startC) {
18     for (int r = 0; r < 305; r++) fill(best[r], best[r] + 305, INF);
19     priority_queue<State> pending;
20     best[startR][startC] = 0;
21     pending.push({startR, startC, 0});
22     while (!pending.empty()) {
23         State now = pending.top();
24         pending.pop();
25         if (grid[now.r][now.c] == 'T') return now.turns;
26         for (int d = 0; d < 4; d++) {
27             int r = now.r + DR[d], c = now.c + DC[d];
28             if (r < 0 || r >= rows || c < 0 || c >= cols) continue;
29             if (grid[r][c] == 'S' || grid[r][c] == 'R') continue;
30             int turns = now.turns + (grid[r][c] == 'B' ? 2 : 1);
31             if (turns < best[r][c]) {
32                 best[r][c] = turns;
33                 pending.push({r, c, turns});
34             }
35         }
36     }
37     return -1;
38 }
39
40 int main() {
41     while (cin >> rows >> cols && rows != 0) {
42         int startR = 0, startC = 0;
43         for (int r = 0; r < rows; r++)
44             for (int c = 0; c < cols; c++) {
45                 cin >> grid[r][c];
46                 if (grid[r][c] == 'Y') startR = r, startC = c;
47             }
48         cout << fewestTurns(startR, startC) << endl;
49     }
50     return 0;
51 }
