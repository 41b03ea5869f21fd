from python_agent.frontends.cli.app import main

main()
