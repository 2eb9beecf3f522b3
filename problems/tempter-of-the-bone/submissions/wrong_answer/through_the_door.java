// Treats an early visit to the door as floor that never falls away.
import java.util.Scanner;

public class Main {
    static final int[] DR = {0, 0, 1, -1}, DC = {1, -1, 0, 0};
    static int rows, cols, doorR, doorC;
    static char[][] grid;
    static boolean[][] visited;

    static boolean walk(int row, int col, int left) {
        boolean atDoor = row == doorR && col == doorC;
        if (atDoor && left == 0) return true;
        int slack = left - Math.abs(row - doorR) - Math.abs(col - doorC);
        if (slack < 0 || slack % 2 != 0) return false;
        visited[row][col] = !atDoor;
        for (int d = 0; d < 4; d++) {
            int r = row + DR[d], c = col + DC[d];
            if (r < 0 || r >= rows || c < 0 || c >= cols) continue;
            if (grid[r][c] != 'X' && !visited[r][c] && walk(r, c, left - 1)) return true;
        }
        visited[row][col] = false;
        return false;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (true) {
            rows = in.nextInt();
            cols = in.nextInt();
            int steps = in.nextInt();
            if (rows == 0) break;
            grid = new char[rows][];
            visited = new boolean[rows][cols];
            int startR = 0, startC = 0, walls = 0;
            for (int r = 0; r < rows; r++) {
                grid[r] = in.next().toCharArray();
                for (int c = 0; c < cols; c++) {
                    if (grid[r][c] == 'S') {
                        startR = r;
                        startC = c;
                    } else if (grid[r][c] == 'D') {
                        doorR = r;
                        doorC = c;
                    } else if (grid[r][c] == 'X') {
                        walls++;
                    }
                }
            }
            boolean escaped = steps < rows * cols - walls && walk(startR, startC, steps);
            System.out.println(escaped ? "YES" : "NO");
        }
    }
}
