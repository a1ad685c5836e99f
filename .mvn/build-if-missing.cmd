@echo off
rem Usage: build-if-missing MODULE JAR. Builds the jar if it is missing. Prints to stderr only.
setlocal
cd /d "%~dp0.."
if exist "%~2" exit /b 0
echo Building %~1... 1>&2
call .\mvnw.cmd --batch-mode --quiet --projects %~1 --also-make "-Dmaven.test.skip" package 1>&2 <nul
exit /b %ERRORLEVEL%
