package dev.odradek.protocol;

import java.util.Arrays;

/** Reads the enums whose order is that of the protocol's codes, and whose first constant is UNKNOWN. */
public final class EnumCodes {
    private EnumCodes() {}

    public static <E extends Enum<E>> E byCode(E[] constants, byte code) {
        return constants[code > 0 && code < constants.length ? code : 0];
    }

    public static <E extends Enum<E>> E byName(E[] constants, String name) {
        return Arrays.stream(constants)
                .filter(constant -> constant.name().equalsIgnoreCase(name))
                .findAny()
                .orElse(constants[0]);
    }
}
