package io.etltrail.cli;

import io.etltrail.EtlTrailException;
import io.etltrail.Status;
import io.etltrail.internal.Text;
import io.etltrail.internal.policy.Redactor;
import io.etltrail.jdbc.internal.sql.Dialect;
import io.etltrail.query.internal.format.Ages;
import io.etltrail.query.internal.format.Display;
import io.etltrail.query.internal.format.TypedRunFilter;
import io.etltrail.query.internal.format.TypedTime;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Results go to standard output and all else to standard error. Exit codes: 0 done, 1 failed, 2 usage error. */
@Command(
        name = "etltrail",
        description = "Answers questions about batch and ETL jobs from their log.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpAutoWidth = true,
        subcommands = {
            RunsCommand.class,
            ShowCommand.class,
            RecordCommand.class,
            RejectsCommand.class,
            ResolveCommand.class,
            TrendCommand.class,
            CompareCommand.class,
            CheckCommand.class,
            ServeCommand.class,
            WatermarkCommand.class,
            DoctorCommand.class,
            ReplayCommand.class,
            AbandonCommand.class,
            PurgeCommand.class,
            EraseCommand.class,
            SchemaCommand.class,
            TemplateCommand.class
        })
public final class Main {

    private Main() {}

    public static void main(String[] arguments) {
        System.setProperty("mariadb.logging.disable", "true");
        System.exit(run(writer(FileDescriptor.out), writer(FileDescriptor.err), arguments));
    }

    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        CommandLine line = new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false) // A record's key may start with an at sign.
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Status.class, converter(TypedRunFilter::status))
                .registerConverter(Dialect.class, converter(Dialect::named))
                .registerConverter(Duration.class, converter(Ages::parse))
                .registerConverter(
                        TypedTime.class, converter(text -> TypedTime.parse(text, ZonedDateTime.now(Display.zone()))))
                .setParameterExceptionHandler((mistake, typed) -> report(err, advice(mistake), ExitCode.USAGE))
                .setExecutionExceptionHandler(
                        (failure, command, parsed) -> report(err, reason(failure), ExitCode.SOFTWARE));
        line.getCommandSpec()
                .version("etltrail "
                        + Objects.requireNonNullElse(
                                Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
        try {
            if (arguments.length == 0) {
                line.usage(err);
                return ExitCode.USAGE;
            }
            int code = line.execute(arguments);
            return out.checkError() && code == 0
                    ? report(err, "The output could not be written.", ExitCode.SOFTWARE)
                    : code;
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static int report(PrintWriter err, String message, int code) {
        String line = Display.safe(Text.firstLine(Redactor.PLAIN.text(message, Text.VALUE_LIMIT)));
        err.println("etltrail: " + (Login.wasRefused(line) ? Text.sentence(line) + " " + Login.ADVICE : line));
        return code;
    }

    private static String advice(ParameterException mistake) {
        String message = String.valueOf(mistake.getMessage());
        if (mistake instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            message += ". Did you mean '" + unmatched.getSuggestions().get(0) + "'?";
        }
        return message.matches("(?s).*[.?]")
                ? message
                : message + ". See '"
                        + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.";
    }

    private static String reason(Exception failure) {
        return failure instanceof EtlTrailException
                ? String.valueOf(failure.getMessage())
                : Redactor.PLAIN.rootCause(failure);
    }

    private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
        return typed -> {
            try {
                return parser.apply(typed);
            } catch (EtlTrailException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8)));
    }
}
