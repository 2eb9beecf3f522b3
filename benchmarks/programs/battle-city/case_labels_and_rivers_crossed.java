// Mistakes: prints "Case k: " before each answer, and lets the tank drive over rivers at cost 1.
import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        StreamTokenizer st = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));
        StringBuilder out = new StringBuilder();
        for (int kase = 1; ; kase++) {
            st.nextToken();
            int r = (int) st.nval;
            st.nextToken();
            int c = (int) st.nval;
            if (r == 0) break;
            StringBuilder all = new StringBuilder();
            for (int i = 0; i < r; i++) {
                st.nextToken();
                all.append(st.sval);
            }
            int[] dist = new int[r * c];
            Arrays.fill(dist, -1);
            PriorityQueue<Integer> heap = new PriorityQueue<>(Comparator.comparingInt(v -> dist[v]));
            dist[all.indexOf("Y")] = 0;
            heap.add(all.indexOf("Y"));
            while (!heap.isEmpty()) {
                int u = heap.poll();
                int[] near = {u + c, u % c > 0 ? u - 1 : -1, u - c, u % c < c - 1 ? u + 1 : -1};
                for (int v : near) {
                    if (v < 0 || v >= r * c || dist[v] >= 0) continue;
                    char ch = all.charAt(v);
                    if (ch == 'S') continue;
                    dist[v] = dist[u] + (ch == 'B' ? 2 : 1);
                    heap.add(v);
                }
            }
            out.append("Case " + kase + ": ");
            out.append(dist[all.indexOf("T")]).append("\n");
        }
        System.out.print(out);
    }
}
