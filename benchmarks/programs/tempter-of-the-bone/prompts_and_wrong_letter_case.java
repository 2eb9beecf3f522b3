// Mistakes: prints a prompt before each header, and answers Yes and No instead of YES and NO.
import java.util.Scanner;

public class Main {
    public static boolean canEscape(char[][] grid, int y, int x, int[] exit, int timeLeft) {
        if (y == exit[0] && x == exit[1]) {
            return timeLeft == 0;
        }
        int extra = timeLeft - Math.abs(y - exit[0]) - Math.abs(x - exit[1]);
        if (extra < 0 || extra % 2 != 0) {
            return false;
        }
        grid[y][x] = 'X';
        boolean result = false;
        if (y > 0 && grid[y - 1][x] != 'X')
            result = canEscape(grid, y - 1, x, exit, timeLeft - 1);
        if (!result && x + 1 < grid[0].length && grid[y][x + 1] != 'X')
            result = canEscape(grid, y, x + 1, exit, timeLeft - 1);
        if (!result && y + 1 < grid.length && grid[y + 1][x] != 'X')
            result = canEscape(grid, y + 1, x, exit, timeLeft - 1);
        if (!result && x > 0 && grid[y][x - 1] != 'X')
            result = canEscape(grid, y, x - 1, exit, timeLeft - 1);
        grid[y][x] = '.';
        return result;
    }

    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        while (true) {
            System.out.print("Please enter N, M and T: ");
            int numRows = keyboard.nextInt();
            int numCols = keyboard.nextInt();
            int time = keyboard.nextInt();
            keyboard.nextLine();
            if (numRows == 0) {
                break;
            }
            char[][] grid = new char[numRows][numCols];
            int[] dog = null, exit = null;
            int walls = 0;
            for (int y = 0; y < numRows; y++) {
                grid[y] = keyboard.nextLine().toCharArray();
                for (int x = 0; x < numCols; x++) {
                    if (grid[y][x] == 'S') dog = new int[] {y, x};
                    if (grid[y][x] == 'D') exit = new int[] {y, x};
                    if (grid[y][x] == 'X') walls++;
                }
            }
            if (time < numRows * numCols - walls && canEscape(grid, dog[0], dog[1], exit, time)) {
                System.out.println("Yes");
            } else {
                System.out.println("No");
            }
        }
        keyboard.close();
    }
}
