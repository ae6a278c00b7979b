package dev.odradek.server.auth;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** How znodes, logs and tools spell the constants of ACLs: {@code ClusterAction} for CLUSTER_ACTION. */
public final class AclNames {
    private AclNames() {}

    public static String of(Enum<?> constant) {
        return Arrays.stream(constant.name().split("_"))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    /** Takes either spelling, in any case. Throws IllegalArgumentException for the rest, ANY and UNKNOWN included. */
    public static <E extends Enum<E>> E parse(E[] constants, String text) {
        String joined = text.replace("_", "");
        List<E> specific = specific(constants);
        return specific.stream()
                .filter(constant -> constant.name().replace("_", "").equalsIgnoreCase(joined))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("'" + text + "' is none of "
                        + specific.stream().map(AclNames::of).collect(Collectors.joining(", "))));
    }

    /** Without UNKNOWN and ANY, which come first. */
    public static <E extends Enum<E>> List<E> specific(E[] constants) {
        return Arrays.asList(constants).subList(2, constants.length);
    }
}
