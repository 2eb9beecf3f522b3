// Mistake: the static priority queue is not cleared, so entries from one map are used in the next.
import java.util.PriorityQueue;
import java.util.Scanner;

class Point implements Comparable<Point> {
    int i, j, cost;

    Point(int i, int j, int cost) {
        this.i = i;
        this.j = j;
        this.cost = cost;
    }

    public int compareTo(Point other) {
        return Integer.compare(cost, other.cost);
    }
}

public class Main {
    static PriorityQueue<Point> open = new PriorityQueue<Point>();
    static char[][] board = new char[310][310];
    static boolean[][] mark = new boolean[310][310];
    static int height, width;

    static void visit(int i, int j, int cost) {
        if (i < 0 || j < 0 || i >= height || j >= width || mark[i][j]) return;
        mark[i][j] = true;
        if (board[i][j] == 'B') open.add(new Point(i, j, cost + 2));
        if (board[i][j] == 'E' || board[i][j] == 'T') open.add(new Point(i, j, cost + 1));
    }

    static int run() {
        while (open.size() > 0) {
            Point p = open.remove();
            if (board[p.i][p.j] == 'T') return p.cost;
            visit(p.i, p.j - 1, p.cost);
            visit(p.i, p.j + 1, p.cost);
            visit(p.i - 1, p.j, p.cost);
            visit(p.i + 1, p.j, p.cost);
        }
        return -1;
    }

    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        while (true) {
            height = input.nextInt();
            width = input.nextInt();
            if (height == 0 && width == 0) return;
            for (int i = 0; i < height; i++) {
                String row = input.next();
                for (int j = 0; j < width; j++) {
                    board[i][j] = row.charAt(j);
                    mark[i][j] = false;
                    if (board[i][j] == 'Y') open.add(new Point(i, j, 0));
                }
            }
            System.out.println(run());
        }
    }
}
