from footy.cli import main

main()
