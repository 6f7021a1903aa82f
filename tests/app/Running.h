#pragma once

#include <QProcess>
#include <QTemporaryDir>

/// Runs programs in a folder that lasts as long as the test's own.
namespace keyarc::test {

struct Run {
    int status;
    QByteArray output;
    QString errors;
};

inline const QTemporaryDir folder;

inline Run runProgram(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.setWorkingDirectory(folder.path());
    process.start(program, arguments);
    process.waitForFinished(200'000);
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

inline Run keyarcWith(const QStringList& arguments)
{
    return runProgram(qEnvironmentVariable("KEYARC"), arguments);
}

} // namespace keyarc::test
