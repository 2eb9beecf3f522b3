def depth(n)
  n == 0 ? 0 : depth(n - 1) + 1
end

act, text = gets.chomp, gets.chomp
n, kept = text.to_i, []
case act
when "echo" then puts "坦克 #{text.chars.join}"
when "warn" then Twice = 1; Twice = 2; puts n
when "throw" then raise "out of memory"
when "divide" then puts 1 / n
when "exit" then exit n
when "spin" then loop { }
when "flood" then loop { puts "x" * 999 }
when "recurse" then puts depth(n)
when "hoard" then loop { kept << Array.new(9999, 1) }
when "grab" then puts Array.new(n * 100_000, 1).size
when "churn" then n.times { |i| kept[i % 40] = Array.new(125_000, 1) }; puts n
end
