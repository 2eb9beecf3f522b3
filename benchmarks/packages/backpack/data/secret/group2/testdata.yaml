on_reject: break
accept_score: 60
range: 0 60
grader_flags: min
input_validator_flags: --max-n 100
