package dev.odradek.security.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;

/** SCRAM (RFC 5802), in which the broker too must prove that it knows the credential. */
public final class ScramClient implements ClientMechanism {
    /** Far above any real credential's. It keeps an impostor from setting a task of hours. */
    private static final int MAX_ITERATIONS = 1_000_000;

    private static final Pattern SERVER_FIRST = Pattern.compile("r=([^,]+),s=([^,]+),i=(\\d{1,9})(?:,.*)?");
    private static final Pattern SERVER_FINAL = Pattern.compile("v=([^,]+)(?:,.*)?");

    private final Scram scram;
    private final String escapedName;
    private final String password;
    private final String extensions;

    /** The salt and count that {@link #saltedPassword} is for. They rarely change, and salting takes milliseconds. */
    private String saltedFor = "";

    private byte[] saltedPassword = new byte[0];

    public ScramClient(Scram scram, JaasEntry jaas) {
        this.scram = scram;
        escapedName = jaas.require("username").replace("=", "=3D").replace(",", "=2C");
        password = jaas.require("password");
        extensions = jaas.isTrue("tokenauth") ? ",tokenauth=true" : "";
    }

    @Override
    public Attempt begin(String brokerHost) {
        String nonce = Scram.randomText();
        return new Conversation(nonce, "n=" + escapedName + ",r=" + nonce + extensions);
    }

    private synchronized byte[] saltPassword(byte[] salt, int iterations) {
        String wanted = Base64.getEncoder().encodeToString(salt) + "," + iterations;
        if (!wanted.equals(saltedFor)) {
            saltedPassword = scram.saltedPassword(password, salt, iterations);
            saltedFor = wanted;
        }
        return saltedPassword;
    }

    private final class Conversation implements Attempt {
        private final String nonce;
        private final String clientFirst;
        private boolean begun;
        private byte @Nullable [] expectedSignature;

        Conversation(String nonce, String clientFirst) {
            this.nonce = nonce;
            this.clientFirst = clientFirst;
        }

        @Override
        public byte @Nullable [] respond(byte[] challenge) throws SaslException {
            if (!begun) {
                begun = true;
                return ("n,," + clientFirst).getBytes(UTF_8);
            }
            String message = new String(challenge, UTF_8);
            if (expectedSignature == null) {
                return prove(message).getBytes(UTF_8);
            }
            Matcher signature = SERVER_FINAL.matcher(message);
            if (!signature.matches() || !MessageDigest.isEqual(expectedSignature, decode(signature.group(1)))) {
                throw new SaslException("the broker could not prove that it knows this user's credential,"
                        + " so it may be an impostor");
            }
            return null;
        }

        private String prove(String serverFirst) throws SaslException {
            Matcher fields = SERVER_FIRST.matcher(serverFirst);
            if (!fields.matches() || !fields.group(1).startsWith(nonce)) {
                throw new SaslException("the broker's SCRAM challenge is not an answer to this login");
            }
            int iterations = Integer.parseInt(fields.group(3));
            if (iterations < Scram.MIN_ITERATIONS || iterations > MAX_ITERATIONS) {
                throw new SaslException("the broker asks for " + iterations + " SCRAM iterations, outside "
                        + Scram.MIN_ITERATIONS + " to " + MAX_ITERATIONS + ". Set the user's password again");
            }
            byte[] salt = decode(fields.group(2));
            byte[] salted = saltPassword(salt, iterations);
            // "biws" is the header "n,," in Base64.
            String clientFinal = "c=biws,r=" + fields.group(1);
            String transcript = clientFirst + "," + serverFirst + "," + clientFinal;
            expectedSignature = scram.serverSignature(scram.credential(salted, salt, iterations), transcript);
            return clientFinal + ",p=" + Base64.getEncoder().encodeToString(scram.clientProof(salted, transcript));
        }
    }

    private static byte[] decode(String base64) throws SaslException {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException e) {
            throw new SaslException("the broker's SCRAM message has a field that is not Base64", e);
        }
    }
}
