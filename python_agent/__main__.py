from python_agent.cli.app import main

main()
