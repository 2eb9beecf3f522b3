"""How large a package may be, and which limits this judge can give."""

from app.domain.limits import KIB, MIB

MAX_ZIP_BYTES = 512 * MIB
MAX_UNPACKED_BYTES = 1024 * MIB
MAX_FILE_BYTES = 256 * MIB
# Folders count too, and so does each file that a link stands for.
MAX_ENTRIES = 30_000
MAX_PATH_LENGTH = 500
MAX_DEPTH = 20
MAX_CASES = 5000
MAX_STATEMENT_BYTES = 256 * KIB
MAX_STATEMENTS = 30
MAX_TITLE_LENGTH = 200
MAX_PROGRAM_BYTES = 8 * MIB
MAX_PROGRAM_FILES = 200
MAX_YAML_BYTES = 64 * KIB
MAX_YAML_BYTES_IN_ALL = 1 * MIB

MIN_TIME_MS, MAX_TIME_MS = 100, 60_000
MIN_MEMORY_MB, MAX_MEMORY_MB = 16, 4096
MAX_OUTPUT_KB = 128 * KIB
MAX_CODE_KB = 256
# For compiling, and for a validator on one case.
MAX_TOOL_SECONDS = 300
