// Its infinity is smaller than the largest answers.
package homework;

import java.util.*;

public class Tank {
    static final int INF = 100000;
    static final int[] DR = {-1, 1, 0, 0}, DC = {0, 0, -1, 1};

    static int fewestTurns(char[][] grid, int startR, int startC) {
        int rows = grid.length, cols = grid[0].length;
        int[][] best = new int[rows][cols];
        for (int[] line : best) Arrays.fill(line, INF);
        PriorityQueue<int[]> pending = new PriorityQueue<>((a, b) -> a[2] - b[2]);
        best[startR][startC] = 0;
        pending.add(new int[] {startR, startC, 0});
        while (!pending.isEmpty()) {
            int[] now = pending.poll();
            if (grid[now[0]][now[1]] == 'T') return now[2];
            for (int d = 0; d < 4; d++) {
                int r = now[0] + DR[d], c = now[1] + DC[d];
                if (r < 0 || r >= rows || c < 0 || c >= cols) continue;
                if (grid[r][c] == 'S' || grid[r][c] == 'R') continue;
                int turns = now[2] + (grid[r][c] == 'B' ? 2 : 1);
                if (turns < best[r][c]) {
                    best[r][c] = turns;
                    pending.add(new int[] {r, c, turns});
                }
            }
        }
        return -1;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (true) {
            int rows = in.nextInt(), cols = in.nextInt();
            if (rows == 0 && cols == 0) break;
            char[][] grid = new char[rows][];
            int startR = 0, startC = 0;
            for (int r = 0; r < rows; r++) {
                grid[r] = in.next().toCharArray();
                for (int c = 0; c < cols; c++) {
                    if (grid[r][c] == 'Y') {
                        startR = r;
                        startC = c;
                    }
                }
            }
            System.out.println(fewestTurns(grid, startR, startC));
        }
    }
}
