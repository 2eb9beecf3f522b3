<?php
function depth($n) { return $n == 0 ? 0 : depth($n - 1) + 1; }

$act = trim(fgets(STDIN));
$text = trim(fgets(STDIN));
$n = (int) $text;
$kept = [];
switch ($act) {
case "echo": echo "坦克 ", mb_substr($text, 0, 9), "\n"; break;
case "warn": echo $undefined, strlen(null) + $n, "\n"; break;
case "throw": throw new Exception("out of memory");
case "divide": echo intdiv(1, $n); break;
case "exit": exit($n);
case "spin": while (true);
case "flood": while (true) echo str_repeat("x", 999), "\n";
case "recurse": echo depth($n), "\n"; break;
case "hoard": while (true) $kept[] = range(0, 9999);
case "grab": echo strlen(str_repeat("x", $n * 800000)); break;
case "churn": for ($i = 0; $i < $n; $i++) $kept[$i % 40] = str_repeat("x", 1000000); echo $n;
}
