package dev.odradek.codegen;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns a folder of message definitions into a folder of Java sources. Arguments: the two folders. */
public final class CodecGenerator {
    private CodecGenerator() {}

    public static void main(String[] args) throws IOException {
        Path output = Files.createDirectories(Path.of(args[1], JavaSource.PACKAGE.replace('.', '/')));
        Map<Path, String> sources = new HashMap<>();
        List<Definition> apis = new ArrayList<>();
        for (Path file : filesIn(Path.of(args[0]))) {
            Definition definition = parse(file);
            for (Definition.Body body : definition.bodies()) {
                sources.put(output.resolve(body.className() + ".java"), MessageEmitter.emit(definition, body));
            }
            if (definition.apiKey() != null) {
                apis.add(definition);
            }
        }
        sources.put(output.resolve("ApiKey.java"), ApiKeyEmitter.emit(apis));

        // An unchanged file keeps its date, so that the compiler can skip the module.
        for (Path existing : filesIn(output)) {
            if (!sources.remove(existing, Files.readString(existing))) {
                Files.delete(existing);
            }
        }
        for (Map.Entry<Path, String> source : sources.entrySet()) {
            Files.writeString(source.getKey(), source.getValue());
        }
    }

    private static Definition parse(Path file) throws IOException {
        try {
            return DefinitionParser.parse(Files.readString(file));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
