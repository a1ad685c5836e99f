package io.etltrail.providers.internal;

import io.etltrail.testing.Child;
import io.etltrail.testing.Processes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads our files with other people's programs. Text comes back as hex, since a console may lack Unicode. */
public final class Outside {

    private Outside() {}

    /** The files in a folder with that ending, in the order of their names. */
    public static List<Path> files(Path folder, String ending) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    public static String run(Path scratch, String program, Stream<?> arguments) {
        List<String> command = Stream.concat(Stream.of(Processes.require(program)), arguments)
                .map(Object::toString)
                .toList();
        try (Child child = new Child(scratch, command)) {
            return child.awaitSuccess();
        }
    }

    /** The entries of the CSV, XML or JSON Lines files, without their empty fields, as Python reads them. */
    public static List<Map<String, String>> entries(Path folder, String ending) throws IOException {
        String script = """
                import csv, json, sys, xml.etree.ElementTree as xml
                for name in sys.argv[1:]:
                    with open(name, encoding='utf-8', newline='') as file:
                        if name.endswith('.csv'): rows = csv.DictReader(file, strict=True)
                        elif name.endswith('.jsonl'): rows = map(json.loads, file)
                        else: rows = [{f.tag: '|'.join(f.itertext()) for f in e} for e in xml.parse(name).getroot()]
                        for row in rows:
                            print(*(k + '=' + str(v).encode().hex() for k, v in row.items() if v != ''))
                """;
        return run(folder, "python3", Stream.concat(Stream.of("-c", script), files(folder, ending).stream()))
                .lines()
                .map(line -> Stream.of(line.split(" "))
                        .map(field -> field.split("="))
                        .collect(Collectors.toMap(
                                field -> field[0],
                                field -> new String(HexFormat.of().parseHex(field[1]), StandardCharsets.UTF_8))))
                .toList();
    }
}
