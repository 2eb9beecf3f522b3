// Mistake: the distance cut returns after the cell is marked, so a pruned cell stays marked.
import java.util.Scanner;

public class Main {
    static int n, m, t, endX, endY;
    static char[][] maze;
    static boolean[][] visited;
    static int[][] next = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};

    static boolean dfs(int x, int y, int step) {
        if (x == endX && y == endY) return step == t;
        visited[x][y] = true;
        if (Math.abs(x - endX) + Math.abs(y - endY) > t - step) return false;
        for (int k = 0; k < 4; k++) {
            int tx = x + next[k][0], ty = y + next[k][1];
            if (tx < 0 || ty < 0 || tx >= n || ty >= m) continue;
            if (maze[tx][ty] != 'X' && !visited[tx][ty] && dfs(tx, ty, step + 1)) return true;
        }
        visited[x][y] = false;
        return false;
    }

    public static void main(String[] args) {
        Scanner cin = new Scanner(System.in);
        while ((n = cin.nextInt()) != 0) {
            m = cin.nextInt();
            t = cin.nextInt();
            maze = new char[n][];
            visited = new boolean[n][m];
            int x = 0, y = 0, free = 0;
            for (int i = 0; i < n; i++) {
                maze[i] = cin.next().toCharArray();
                for (int j = 0; j < m; j++) {
                    if (maze[i][j] == 'S') { x = i; y = j; }
                    if (maze[i][j] == 'D') { endX = i; endY = j; }
                    if (maze[i][j] != 'X') free++;
                }
            }
            boolean possible = t < free && (x + y + endX + endY + t) % 2 == 0;
            System.out.println(possible && dfs(x, y, 0) ? "YES" : "NO");
        }
    }
}
