// Mistake: the arrays are 6 by 6 but indexed from 1, so row 6 and column 6 lie outside them.
#include <cmath>
#include <iostream>
using namespace std;

const int SIZE = 6;
char room[SIZE][SIZE];
int stepped[SIZE][SIZE];
int rows, cols, seconds, goalR, goalC;
int addR[4] = {1, 0, -1, 0}, addC[4] = {0, 1, 0, -1};

bool escape(int r, int c, int t) {
    if (r == goalR && c == goalC) return t == seconds;
    if (t + abs(r - goalR) + abs(c - goalC) > seconds) return false;
    stepped[r][c] = 1;
    for (int d = 0; d < 4; d++) {
        int nr = r + addR[d], nc = c + addC[d];
        if (nr >= 1 && nr <= rows && nc >= 1 && nc <= cols)
            if (room[nr][nc] != 'X' && stepped[nr][nc] == 0 && escape(nr, nc, t + 1)) return true;
    }
    stepped[r][c] = 0;
    return false;
}

int main() {
    for (;;) {
        cin >> rows >> cols >> seconds;
        if (!cin || rows == 0) return 0;
        int r0 = 0, c0 = 0, blocks = 0;
        for (int r = 1; r <= rows; r++) {
            for (int c = 1; c <= cols; c++) {
                char ch;
                cin >> ch;
                room[r][c] = ch;
                stepped[r][c] = 0;
                if (ch == 'S') r0 = r, c0 = c;
                if (ch == 'D') goalR = r, goalC = c;
                if (ch != 'X') blocks++;
            }
        }
        if (blocks > seconds && (r0 + c0 + goalR + goalC + seconds) % 2 == 0 && escape(r0, c0, 0))
            cout << "YES\n";
        else
            cout << "NO\n";
    }
}
