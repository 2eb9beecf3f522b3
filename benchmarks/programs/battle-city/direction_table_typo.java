// Mistake: a minus sign is missing in the direction table, so right is there twice and left never.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.LinkedList;
import java.util.Queue;

public class Main {
    static final int[] DX = {-1, 0, 1, 0};
    static final int[] DY = {0, 1, 0, 1};

    static class State {
        int x, y, time;

        State(int x, int y, int time) {
            this.x = x;
            this.y = y;
            this.time = time;
        }
    }

    static int search(char[][] a, State start) {
        boolean[][] used = new boolean[a.length][a[0].length];
        Queue<State> queue = new LinkedList<>();
        queue.offer(start);
        used[start.x][start.y] = true;
        while (!queue.isEmpty()) {
            State s = queue.poll();
            if (a[s.x][s.y] == 'T') {
                return s.time;
            }
            if (a[s.x][s.y] == 'B') {
                // spend one turn on the wall and queue up again
                a[s.x][s.y] = 'E';
                queue.offer(new State(s.x, s.y, s.time + 1));
                continue;
            }
            for (int d = 0; d < 4; d++) {
                int x = s.x + DX[d];
                int y = s.y + DY[d];
                if ("EBT".indexOf(a[x][y]) >= 0 && !used[x][y]) {
                    used[x][y] = true;
                    queue.offer(new State(x, y, s.time + 1));
                }
            }
        }
        return -1;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader br = new BufferedReader(new InputStreamReader(System.in));
        String line;
        while (!(line = br.readLine()).equals("0 0")) {
            int rows = Integer.parseInt(line.split(" ")[0]);
            int cols = Integer.parseInt(line.split(" ")[1]);
            char[][] a = new char[rows + 2][cols + 2];
            State start = null;
            for (int i = 1; i <= rows; i++) {
                line = br.readLine();
                for (int j = 1; j <= cols; j++) {
                    a[i][j] = line.charAt(j - 1);
                    if (a[i][j] == 'Y') start = new State(i, j, 0);
                }
            }
            System.out.println(search(a, start));
        }
    }
}
