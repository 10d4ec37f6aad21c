@echo off
rem Sets up .venv if need be, then starts Slopewise. resources\scripts\launch.py lists what else it can run.
setlocal
for %%P in ("%~dp0.venv\Scripts\python.exe" "py" "python") do (
    %%P -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
    if not errorlevel 1 (
        set python=%%P
        goto start
    )
)
echo Slopewise needs Python 3.11 or later, from python.org or the Microsoft Store. 1>&2
set code=1
goto end

:start
%python% "%~dp0resources\scripts\launch.py" %*
set code=%errorlevel%

:end
rem After a double-click, the console would close before the reason could be read.
if not %code%==0 if "%~1"=="" pause
exit /b %code%
