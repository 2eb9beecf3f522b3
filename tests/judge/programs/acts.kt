fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) % 1000000007 + 1

fun main() {
    val act = readLine()!!
    val text = readLine()!!
    val n = text.toIntOrNull() ?: 0
    val kept = ArrayList<LongArray>()
    when (act) {
        "echo" -> println("坦克 $text")
        "warn" -> { val unused = 1; System.err.println("careful"); println(n) }
        "throw" -> throw Exception("out of memory")
        "divide" -> println(1 / n)
        "exit" -> kotlin.system.exitProcess(n)
        "spin" -> while (true) { }
        "flood" -> while (true) println("x".repeat(999))
        "recurse" -> println(depth(n))
        "hoard" -> while (true) kept.add(LongArray(9999))
        "grab" -> println(LongArray(n * 1000).size)
        "churn" -> { for (i in 0 until n) { kept.add(LongArray(125000)); if (i >= 40) kept.removeAt(0) }; println(n) }
    }
}
