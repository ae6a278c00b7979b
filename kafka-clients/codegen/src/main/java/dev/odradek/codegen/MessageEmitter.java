package dev.odradek.codegen;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Writes the class of one message: fields, fluent accessors, and one reader and writer for all versions. */
final class MessageEmitter {
    private final Definition definition;
    private final JavaSource out = new JavaSource();

    private MessageEmitter(Definition definition) {
        this.definition = definition;
    }

    static String emit(Definition definition, Definition.Body body) {
        MessageEmitter emitter = new MessageEmitter(definition);
        emitter.message(body);
        return emitter.out.toString();
    }

    private void message(Definition.Body body) {
        String response = definition.name() + "Response";
        boolean request = definition.apiKey() != null && !body.className().equals(response);
        out.line("/** " + definition.about() + " */");
        boolean throttled =
                body.fields().stream().anyMatch(field -> field.name().equals("throttleTimeMs"));
        String role = request ? "Request<" + response + ">" : throttled ? "Throttled" : "Message";
        out.block("public final class " + body.className() + " implements " + role, () -> {
            out.line("public static final int MAX_VERSION = "
                    + definition.versions().last() + ";");
            if (request) {
                out.line("@Override public ApiKey apiKey() { return ApiKey." + ApiKeyEmitter.constant(definition)
                        + "; }");
                out.line("@Override public " + response + " readResponse(WireReader in, int version) { return "
                        + response + ".read(in, version); }");
            }
            members(body.className(), body.fields());
            body.structs()
                    .forEach((name, fields) -> out.block(
                            "public static final class " + name + " implements Message", () -> members(name, fields)));
        });
    }

    private void members(String className, List<Field> fields) {
        for (Field field : fields) {
            out.line("private %s %s = %s;".formatted(field.javaType(), field.name(), field.initialValue()));
            out.line("public %s %s() { return %2$s; }".formatted(field.javaType(), field.name()));
            out.line("public %s %s(%s value) { this.%2$s = value; return this; }"
                    .formatted(className, field.name(), field.javaType()));
        }
        List<Field> positional =
                fields.stream().filter(field -> field.tag() == null).toList();
        List<Field> tagged = fields.stream()
                .filter(field -> field.tag() != null)
                .sorted(Comparator.comparing(field -> Objects.requireNonNull(field.tag())))
                .toList();
        reader(className, positional, tagged);
        writer(positional, tagged);
    }

    private void reader(String className, List<Field> positional, List<Field> tagged) {
        out.block("public static " + className + " read(WireReader in, int version)", () -> {
            out.line("boolean compact = " + definition.flexible().condition() + ";");
            out.line(className + " it = new " + className + "();");
            positional.forEach(field -> out.within(field.versions(), () -> readField(field)));
            out.block("for (int left = compact ? in.readTagCount() : 0; left > 0; left--)", () -> {
                out.line("int tag = in.readUnsignedVarint();");
                out.line("int end = in.readTagEnd();");
                for (Field field : tagged) {
                    String known = field.versions().condition();
                    out.block("if (tag == " + field.tag() + " && " + known + ")", () -> readField(field));
                }
                out.line("in.skipTo(end);");
            });
            out.line("return it;");
        });
    }

    private void readField(Field field) {
        String target = "it." + field.name();
        String nullable = field.nullableVersions().condition();
        if (!field.list()) {
            out.line(target + " = " + readValue(field, nullable) + ";");
            return;
        }
        String count = field.name() + "Count";
        out.line("int " + count + " = in.readCount(compact, " + nullable + ");");
        out.line(target + " = " + count + " < 0 ? null : new ArrayList<>(Math.min(" + count + ", 64));");
        out.line("for (int i = 0; i < " + count + "; i++) " + target + ".add(" + readValue(field, "false") + ");");
    }

    private static String readValue(Field field, String nullable) {
        return field.scalar()
                .map(scalar -> "in.read" + scalar.methodSuffix + (scalar.sized ? "(compact, " + nullable + ")" : "()"))
                .orElse(field.type() + ".read(in, version)");
    }

    private void writer(List<Field> positional, List<Field> tagged) {
        out.block("@Override public void write(WireWriter out, int version)", () -> {
            out.line("boolean compact = " + definition.flexible().condition() + ";");
            positional.forEach(field -> out.within(field.versions(), () -> writeField(field)));
            out.line("if (!compact) return;");
            tagged.forEach(field -> out.line("boolean %sSet = %s && %s;"
                    .formatted(field.name(), field.versions().condition(), differsFromDefault(field))));
            String count = tagged.stream()
                    .map(field -> " + (" + field.name() + "Set ? 1 : 0)")
                    .collect(Collectors.joining());
            out.line("out.writeUnsignedVarint(0" + count + ");");
            for (Field field : tagged) {
                out.block("if (" + field.name() + "Set)", () -> {
                    out.line("int start = out.beginTagged(" + field.tag() + ");");
                    writeField(field);
                    out.line("out.endTagged(start);");
                });
            }
        });
    }

    private static String differsFromDefault(Field field) {
        String value = "this." + field.name();
        if (field.list()) {
            return "!" + value + ".isEmpty()";
        }
        return field.scalar()
                        .filter(scalar -> !scalar.javaType.equals(scalar.boxedType))
                        .isPresent()
                ? value + " != " + field.initialValue()
                : "!Objects.equals(" + value + ", " + field.initialValue() + ")";
    }

    private void writeField(Field field) {
        String value = "this." + field.name();
        String nullable = field.nullableVersions().condition();
        if (!field.list()) {
            out.line(writeValue(field, value, nullable));
            return;
        }
        out.line("out.writeCount(" + value + ", compact, " + nullable + ");");
        out.line("if (" + value + " != null) for (var element : " + value + ") "
                + writeValue(field, "element", "false"));
    }

    private static String writeValue(Field field, String value, String nullable) {
        return field.scalar()
                .map(scalar -> "out.write" + scalar.methodSuffix + "(" + value
                        + (scalar.sized ? ", compact, " + nullable : "") + ");")
                .orElse(value + ".write(out, version);");
    }
}
