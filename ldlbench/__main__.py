from ldlbench.cli import main

main(prog_name="ldlbench")
