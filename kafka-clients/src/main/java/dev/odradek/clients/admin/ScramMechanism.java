package dev.odradek.clients.admin;

import java.util.Arrays;

/** The kinds of SCRAM credential. The order is that of the protocol's ids. */
public enum ScramMechanism {
    UNKNOWN,
    SCRAM_SHA_256,
    SCRAM_SHA_512;

    public static ScramMechanism fromType(byte type) {
        return type > 0 && type < values().length ? values()[type] : UNKNOWN;
    }

    public static ScramMechanism fromMechanismName(String name) {
        return Arrays.stream(values())
                .filter(mechanism -> mechanism.mechanismName().equals(name))
                .findFirst()
                .orElse(UNKNOWN);
    }

    public String mechanismName() {
        return name().replace('_', '-');
    }

    @SuppressWarnings("EnumOrdinal") // The protocol fixes the order.
    public byte type() {
        return (byte) ordinal();
    }
}
