on_reject: break
accept_score: 40
range: 0 40
grader_flags: min
input_validator_flags: --max-n 10 --max-value 100
