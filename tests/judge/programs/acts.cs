using System;
using System.Collections.Generic;
using System.Threading;

class Acts {
    static int Depth(int n) { return n == 0 ? 0 : Depth(n - 1) % 1000000007 + 1; }

    static void Main() {
        string act = Console.ReadLine(), text = Console.ReadLine();
        int n; int.TryParse(text, out n);
        var kept = new List<long[]>();
        switch (act) {
        case "echo": Console.WriteLine("坦克 " + text); break;
        case "warn": int unused; Console.Error.WriteLine("careful"); Console.WriteLine(n); break;
        case "throw": throw new Exception("out of memory");
        case "divide": Console.WriteLine(1 / n); break;
        case "exit": Environment.Exit(n); break;
        case "spin": while (true) { }
        case "flood": while (true) Console.WriteLine(new string('x', 999));
        case "recurse": Console.WriteLine(Depth(n)); break;
        case "hoard": while (true) { var a = new long[9999]; for (int i = 0; i < a.Length; i++) a[i] = i; kept.Add(a); }
        case "grab": Console.WriteLine(new long[n, 100000].Length); break;
        case "churn":
            for (int i = 0; i < n; i++) { kept.Add(new long[125000]); Array.Fill(kept[kept.Count - 1], 1); if (i >= 40) kept.RemoveAt(0); }
            Console.WriteLine(n); break;
        case "thread":
        case "cramped":
            var thread = new Thread(() => Console.WriteLine(Depth(n)), act == "thread" ? 1 << 28 : 1 << 20);
            thread.Start(); thread.Join(); break;
        }
    }
}
