package dev.odradek.common.internals;

import java.util.Arrays;

/** Reads the enums whose first constant is UNKNOWN, which stands for whatever matches no other. */
public final class EnumCodes {
    private EnumCodes() {}

    /** For the enums whose order is that of the protocol's codes. */
    public static <E extends Enum<E>> E byCode(E[] constants, byte code) {
        return constants[code > 0 && code < constants.length ? code : 0];
    }

    /** By the text that a constant prints as, in any case. */
    public static <E extends Enum<E>> E byName(E[] constants, String name) {
        return Arrays.stream(constants)
                .filter(constant -> constant.toString().equalsIgnoreCase(name))
                .findAny()
                .orElse(constants[0]);
    }
}
