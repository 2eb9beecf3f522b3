// Mistake: the cut counts only '.' cells and forgets the door, so a walk over every cell gets NO.
import java.util.*;

public class Main {
    static String cells;
    static int w, h, door;

    static boolean find(int p, long used, int k) {
        if (p == door) return k == 0;
        int r = p / w, c = p % w;
        int gap = k - Math.abs(r - door / w) - Math.abs(c - door % w);
        if (gap < 0 || gap % 2 == 1 || cells.charAt(p) == 'X' || (used >> p & 1) == 1) return false;
        used |= 1L << p;
        if (c > 0 && find(p - 1, used, k - 1)) return true;
        if (r > 0 && find(p - w, used, k - 1)) return true;
        if (c < w - 1 && find(p + 1, used, k - 1)) return true;
        return r < h - 1 && find(p + w, used, k - 1);
    }

    public static void main(String[] args) {
        Scanner s = new Scanner(System.in);
        while (s.hasNext()) {
            h = s.nextInt();
            w = s.nextInt();
            int k = s.nextInt();
            if (h + w + k == 0) break;
            cells = "";
            for (int i = 0; i < h; i++) cells += s.next();
            door = cells.indexOf('D');
            int dots = 0;
            for (char ch : cells.toCharArray()) if (ch == '.') dots++;
            if (dots < k) System.out.println("NO");
            else if (find(cells.indexOf('S'), 0, k)) System.out.println("YES");
            else System.out.println("NO");
        }
    }
}
