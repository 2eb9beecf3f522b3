// Mistake: the bounds check compares the row with the column count and the column with the row count.
import java.util.*;

public class Main {
    static int m, n;
    static char[][] map;

    static boolean inside(int x, int y) {
        return x >= 0 && y >= 0 && x < n && y < m;
    }

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int[][] go = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
        while (sc.hasNextInt()) {
            m = sc.nextInt();
            n = sc.nextInt();
            if (m == 0) break;
            map = new char[m][];
            boolean[][] seen = new boolean[m][n];
            PriorityQueue<int[]> pq = new PriorityQueue<>((a, b) -> a[2] - b[2]);
            for (int i = 0; i < m; i++) {
                String s = sc.next();
                map[i] = s.toCharArray();
                if (s.contains("Y")) {
                    pq.add(new int[] {i, s.indexOf('Y'), 0});
                    seen[i][s.indexOf('Y')] = true;
                }
            }
            int ans = -1;
            while (!pq.isEmpty()) {
                int[] cur = pq.poll();
                if (map[cur[0]][cur[1]] == 'T') {
                    ans = cur[2];
                    break;
                }
                for (int[] g : go) {
                    int x = cur[0] + g[0], y = cur[1] + g[1];
                    if (!inside(x, y) || seen[x][y] || map[x][y] == 'S' || map[x][y] == 'R') continue;
                    seen[x][y] = true;
                    pq.add(new int[] {x, y, cur[2] + (map[x][y] == 'B' ? 2 : 1)});
                }
            }
            System.out.println(ans);
        }
    }
}
