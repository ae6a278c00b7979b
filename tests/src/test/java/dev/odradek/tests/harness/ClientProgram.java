package dev.odradek.tests.harness;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs a one-file program that is written for Apache's client, on Apache's or on ours. */
public final class ClientProgram {
    private static final Path SOURCES = Folders.own("on-our-client");

    private ClientProgram() {}

    public static Program of(Implementation client, Class<?> program, String... jvmOptions) {
        return switch (client) {
            case APACHE_2 -> ApacheKafka.V2.java(program.getName(), List.of(jvmOptions), "warn");
            case APACHE_3 -> ApacheKafka.V3.java(program.getName(), List.of(jvmOptions), "warn");
            case APACHE_4 -> ApacheKafka.V4.java(program.getName(), List.of(jvmOptions), "warn");
            case ODRADEK ->
                new Program(
                        program.getSimpleName() + "-odradek",
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        List.of(jvmOptions),
                        "-cp",
                        Installation.CHECKOUT.home().resolve("kafka-tools/target/libs/*")
                                + File.pathSeparator
                                + Folders.TARGET.resolve("test-classes"),
                        withOurImports(program));
        };
    }

    /** A second class of that name, for this JVM. Its nested classes are copied with it, and all others are shared. */
    public static Class<?> loadOnOurClient(Class<?> type) throws ClassNotFoundException {
        Path classes = SOURCES.resolve("classes");
        JdkTools.compile(List.of(withOurImports(type)), classes);
        return new ClassLoader(type.getClassLoader()) {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                if (!name.startsWith(type.getName())) {
                    return super.loadClass(name);
                }
                byte[] code = Folders.read(classes.resolve(name.replace('.', '/') + ".class"));
                return defineClass(name, code, 0, code.length);
            }
        }.loadClass(type.getName());
    }

    /** The one change that a user's program needs. */
    private static Path withOurImports(Class<?> program) {
        Path source =
                Folders.MODULE.resolve("src/test/java/" + program.getName().replace('.', '/') + ".java");
        try {
            return Files.writeString(
                    SOURCES.resolve(source.getFileName()),
                    Files.readString(source).replace("import org.apache.kafka.", "import dev.odradek."));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
