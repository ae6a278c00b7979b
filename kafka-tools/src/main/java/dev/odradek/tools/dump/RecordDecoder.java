package dev.odradek.tools.dump;

import dev.odradek.protocol.MalformedMessageException;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.WireReader;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Turns a record's key and value into text. Throws MalformedMessageException for bytes of another kind. */
interface RecordDecoder {
    String TOMBSTONE = "<DELETE>";

    /** A null part is not printed. */
    record Text(@Nullable String key, @Nullable String payload) {}

    Text decode(byte @Nullable [] key, byte @Nullable [] value);

    /** Keys and values in the internal topics begin with their version. */
    static int versionOf(byte[] bytes) {
        return Messages.reader(bytes).readInt16();
    }

    static <T> T readVersioned(byte[] bytes, int maxVersion, BiFunction<WireReader, Integer, T> codec) {
        WireReader in = Messages.reader(bytes);
        int version = in.readInt16();
        if (version < 0 || version > maxVersion) {
            throw new MalformedMessageException("its version " + version + " is unknown");
        }
        return codec.apply(in, version);
    }

    static byte[] requireKey(byte @Nullable [] key) {
        if (key == null) {
            throw new MalformedMessageException("it has no key");
        }
        return key;
    }
}
