import Control.Monad
import Data.Array.IO
import System.Exit
import System.IO

depth :: Int -> Int
depth n = if n == 0 then 0 else depth (n - 1) `mod` 1000000007 + 1

block :: Int -> IO (IOUArray Int Int)
block size = newArray (1, size) 1

main :: IO ()
main = do
  act <- getLine
  text <- getLine
  let n = read text :: Int
  case act of
    "echo" -> putStrLn ("坦克 " ++ text)
    "warn" -> hPutStrLn stderr "careful" >> print n
    "throw" -> error "out of memory"
    "divide" -> print (1 `div` n)
    "exit" -> exitWith (ExitFailure n)
    "spin" -> print (until (< 0) (+ 1) (toInteger n))
    "flood" -> forever (putStrLn (replicate 999 'x'))
    "recurse" -> print (depth n)
    "hoard" -> replicateM 99999 (block 9999) >>= mapM (`readArray` 1) >>= print . sum
    "grab" -> block (n * 100000) >>= (`readArray` 1) >>= print
    "churn" -> do
      kept <- block 1 >>= newArray (0, 39) :: IO (IOArray Int (IOUArray Int Int))
      forM_ [1 .. n] (\i -> block 125000 >>= writeArray kept (i `mod` 40))
      print n
