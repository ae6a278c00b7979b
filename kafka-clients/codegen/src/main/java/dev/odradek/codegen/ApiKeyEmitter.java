package dev.odradek.codegen;

import java.util.List;
import java.util.Locale;

/** Writes the enum of all defined APIs. Its switches load a message class only once that API is used. */
final class ApiKeyEmitter {
    private ApiKeyEmitter() {}

    static String constant(Definition api) {
        return api.name().replaceAll("(?<=.)([A-Z])", "_$1").toUpperCase(Locale.ROOT);
    }

    static String emit(List<Definition> apis) {
        JavaSource out = new JavaSource();
        out.line("/** The APIs that have a definition. Every one of them begins at version 0. */");
        out.block("public enum ApiKey", () -> {
            for (Definition api : apis) {
                int flexible = api.flexible().equals(Versions.NONE)
                        ? Integer.MAX_VALUE
                        : api.flexible().first();
                out.line("%s(%s, \"%s\", %s, %s),"
                        .formatted(
                                constant(api),
                                api.apiKey(),
                                api.name(),
                                api.versions().last(),
                                flexible));
            }
            out.line(";");
            out.line("private final int id, maxVersion, firstFlexibleVersion;");
            out.line("private final String title;");
            out.block(
                    "ApiKey(int id, String title, int maxVersion, int firstFlexibleVersion)",
                    () -> List.of("id", "title", "maxVersion", "firstFlexibleVersion")
                            .forEach(name -> out.line("this." + name + " = " + name + ";")));
            out.line("public int id() { return id; }");
            out.line("public String title() { return title; }");
            out.line("public int maxVersion() { return maxVersion; }");
            out.line("public boolean isFlexible(int version) { return version >= firstFlexibleVersion; }");
            out.block("public static @Nullable ApiKey forId(int id)", () -> {
                out.block("switch (id)", () -> {
                    apis.forEach(api -> out.line("case " + api.apiKey() + ": return " + constant(api) + ";"));
                    out.line("default: return null;");
                });
            });
            out.block("public Request<?> readRequest(WireReader in, int version)", () -> {
                out.block("switch (id)", () -> {
                    apis.forEach(api ->
                            out.line("case " + api.apiKey() + ": return " + api.name() + "Request.read(in, version);"));
                    out.line("default: throw new AssertionError(this);");
                });
            });
        });
        return out.toString();
    }
}
