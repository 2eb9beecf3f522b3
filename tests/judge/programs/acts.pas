program Acts;
var
  act, text: string;
  n, code, i: LongInt;
  kept: array of array of Int64;

function Depth(n: LongInt): LongInt;
begin
  if n = 0 then Depth := 0 else Depth := Depth(n - 1) mod 1000000007 + 1
end;

begin
  ReadLn(act); ReadLn(text); Val(text, n, code);
  SetLength(kept, 100000);
  case act of
    'echo': WriteLn('坦克 ', text);
    'warn': begin WriteLn(StdErr, 'careful'); WriteLn(n) end;
    'throw': RunError(201);
    'divide': WriteLn(n div (n * code));
    'exit': Halt(n);
    'spin': while True do;
    'flood': while True do WriteLn('x':999);
    'recurse': WriteLn(Depth(n));
    'hoard': for i := 0 to 99999 do SetLength(kept[i], 9999);
    'grab': SetLength(kept[0], Int64(n) * 100000);
    'churn': begin for i := 0 to n do begin kept[i mod 40] := nil; SetLength(kept[i mod 40], 125000) end; WriteLn(n) end;
  end
end.
