@echo off
rem The packaged app's `foyer` command. It runs on the app's own Node, in a copy that has a console.
setlocal
if "%~1"=="" goto window
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Foyer-console.exe" --disable-warning=ExperimentalWarning --initial-old-space-size=64 --min-semi-space-size=16 "%~dp0..\app.asar\dist\electron\cli.cjs" %*
exit /b %errorlevel%
:window
set ELECTRON_RUN_AS_NODE=
"%~dp0..\..\Foyer.exe" %FOYER_WINDOW_FLAGS%
