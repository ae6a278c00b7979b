package dev.odradek.codegen;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The built-in field types, and how each appears in Java. */
enum Scalar {
    BOOL("boolean", "Boolean", "Bool", "false", false),
    INT8("int", "Integer", "Int8", "0", false),
    INT16("int", "Integer", "Int16", "0", false),
    INT32("int", "Integer", "Int32", "0", false),
    INT64("long", "Long", "Int64", "0", false),
    FLOAT64("double", "Double", "Float64", "0", false),
    UUID("Uuid", "Uuid", "Uuid", "Uuid.ZERO_UUID", false),
    ERROR("ErrorCode", "ErrorCode", "Error", "ErrorCode.NONE", false),
    STRING("String", "String", "String", "\"\"", true),
    BYTES("byte[]", "byte[]", "Bytes", "Messages.NO_BYTES", true),
    RECORDS("Records", "Records", "Records", "Records.EMPTY", true);

    final String javaType;
    final String boxedType;
    /** Completes the name of the reader's and the writer's method. */
    final String methodSuffix;

    final String zero;
    /** Whether a length precedes the value, in an encoding that depends on the version. */
    final boolean sized;

    Scalar(String javaType, String boxedType, String methodSuffix, String zero, boolean sized) {
        this.javaType = javaType;
        this.boxedType = boxedType;
        this.methodSuffix = methodSuffix;
        this.zero = zero;
        this.sized = sized;
    }

    static Optional<Scalar> named(String name) {
        return Arrays.stream(values())
                .filter(scalar -> scalar.name().toLowerCase(Locale.ROOT).equals(name))
                .findFirst();
    }
}
