@echo off
rem The command line on Windows. It builds the jar only if it is missing: delete the jar to rebuild it.
setlocal
call "%~dp0.mvn\build-if-missing.cmd" logging-cli logging-cli\target\etltrail.jar
if errorlevel 1 exit /b 1
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" -XX:+UseSerialGC -jar "%~dp0logging-cli\target\etltrail.jar" %*
exit /b %ERRORLEVEL%
