// Mistake: the clock starts at 1 on the start cell, so it looks for a walk of T - 1 steps.
import java.io.*;
import java.util.StringTokenizer;

public class Main {
    private final boolean[][] floor = new boolean[8][8];
    private int dogRow, dogCol, doorRow, doorCol, opensAt, tiles;

    private boolean tryFrom(int row, int col, int clock) {
        if (!floor[row][col]) {
            return false;
        }
        int distance = Math.abs(row - doorRow) + Math.abs(col - doorCol);
        int remaining = opensAt - clock;
        if (distance == 0) {
            return remaining == 0;
        }
        if (distance > remaining || (remaining - distance) % 2 != 0) {
            return false;
        }
        floor[row][col] = false;
        boolean saved = tryFrom(row + 1, col, clock + 1) || tryFrom(row - 1, col, clock + 1)
                || tryFrom(row, col + 1, clock + 1) || tryFrom(row, col - 1, clock + 1);
        floor[row][col] = true;
        return saved;
    }

    private boolean survives() {
        int clock = 1;
        return opensAt - clock < tiles && tryFrom(dogRow, dogCol, clock);
    }

    public static void main(String[] args) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        while (true) {
            StringTokenizer header = new StringTokenizer(reader.readLine());
            int height = Integer.parseInt(header.nextToken());
            int width = Integer.parseInt(header.nextToken());
            if (height == 0) {
                break;
            }
            Main maze = new Main();
            maze.opensAt = Integer.parseInt(header.nextToken());
            for (int row = 1; row <= height; row++) {
                String text = reader.readLine();
                for (int col = 1; col <= width; col++) {
                    char c = text.charAt(col - 1);
                    if (c == 'X') continue;
                    maze.floor[row][col] = true;
                    maze.tiles++;
                    if (c == 'S') { maze.dogRow = row; maze.dogCol = col; }
                    if (c == 'D') { maze.doorRow = row; maze.doorCol = col; }
                }
            }
            System.out.println(maze.survives() ? "YES" : "NO");
        }
    }
}
