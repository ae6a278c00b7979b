package dev.odradek.codegen;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One line of a definition. {@code type} names a scalar or a struct; for a list, its element. */
record Field(
        String name,
        String type,
        boolean list,
        Versions versions,
        Versions nullableVersions,
        @Nullable Integer tag,
        @Nullable String defaultValue) {

    Optional<Scalar> scalar() {
        return Scalar.named(type);
    }

    /** A tagged struct is null while absent, so that it costs nothing on the usual path. */
    boolean nullable() {
        return !nullableVersions.equals(Versions.NONE) || isSingleStruct();
    }

    boolean isSingleStruct() {
        return !list && scalar().isEmpty();
    }

    String javaType() {
        String plain = list
                ? "List<" + scalar().map(scalar -> scalar.boxedType).orElse(type) + ">"
                : scalar().map(scalar -> scalar.javaType).orElse(type);
        if (!nullable()) {
            return plain;
        }
        return plain.equals("byte[]") ? "byte @Nullable []" : "@Nullable " + plain;
    }

    String initialValue() {
        if (defaultValue != null) {
            return defaultValue;
        }
        return list ? "new ArrayList<>()" : scalar().map(scalar -> scalar.zero).orElse("null");
    }
}
