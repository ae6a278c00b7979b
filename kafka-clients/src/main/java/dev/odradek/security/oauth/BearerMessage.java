package dev.odradek.security.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A client's first message, after RFC 7628: {@code n,a=USER,^Aauth=Bearer TOKEN^Akey=value^A^A}. The user, whom the
 * client claims to be, is mostly empty.
 */
public record BearerMessage(String user, String token) {
    private static final String SEPARATOR = "\u0001";
    static final String ACKNOWLEDGEMENT = SEPARATOR;
    private static final String TOKEN_KEY = "auth";
    private static final Pattern WHOLE = Pattern.compile("[ny],(?:a=([^,]+))?,\u0001(.*)\u0001\u0001", Pattern.DOTALL);
    private static final Pattern TOKEN = Pattern.compile("[-\\w.~+/]+=*");
    private static final Pattern CREDENTIALS = Pattern.compile("(?i)Bearer +(" + TOKEN + ")");
    private static final Pattern KEY = Pattern.compile("[A-Za-z]+");
    private static final Pattern VALUE = Pattern.compile("[ -~\t\r\n]+");

    /** Empty if the bytes are not such a message. */
    public static Optional<BearerMessage> parse(byte[] bytes) {
        Matcher whole = WHOLE.matcher(new String(bytes, UTF_8));
        if (!whole.matches()) {
            return Optional.empty();
        }
        Map<String, String> pairs = new TreeMap<>();
        for (String pair : whole.group(2).split(SEPARATOR, -1)) {
            String[] sides = pair.split("=", 2);
            if (sides.length < 2 || !isPair(sides[0], sides[1]) || pairs.put(sides[0], sides[1]) != null) {
                return Optional.empty();
            }
        }
        Matcher credentials = CREDENTIALS.matcher(pairs.getOrDefault(TOKEN_KEY, ""));
        String user =
                whole.group(1) == null ? "" : whole.group(1).replace("=2C", ",").replace("=3D", "=");
        return credentials.matches() ? Optional.of(new BearerMessage(user, credentials.group(1))) : Optional.empty();
    }

    static byte[] encode(String token, Map<String, String> extensions) {
        StringBuilder text = new StringBuilder("n,," + SEPARATOR + TOKEN_KEY + "=Bearer " + token + SEPARATOR);
        extensions.forEach((key, value) -> text.append(key + "=" + value + SEPARATOR));
        return text.append(SEPARATOR).toString().getBytes(UTF_8);
    }

    static boolean isToken(String text) {
        return TOKEN.matcher(text).matches();
    }

    static boolean isExtension(String key, String value) {
        return isPair(key, value) && !key.equals(TOKEN_KEY);
    }

    private static boolean isPair(String key, String value) {
        return KEY.matcher(key).matches() && VALUE.matcher(value).matches();
    }

    @Override
    public String toString() {
        return "BearerMessage";
    }
}
