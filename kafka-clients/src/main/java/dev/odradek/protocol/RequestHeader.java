package dev.odradek.protocol;

import dev.odradek.protocol.message.ApiKey;
import org.jspecify.annotations.Nullable;

/** What precedes a request's body. It also knows the header of the response. */
public record RequestHeader(
        ApiKey api,
        int version,
        int correlationId,
        @Nullable String clientId) {

    public static RequestHeader read(WireReader in) {
        int key = in.readInt16();
        int version = in.readInt16();
        int correlationId = in.readInt32();
        ApiKey api = ApiKey.forId(key);
        if (api == null || version < 0) {
            throw new MalformedMessageException("API " + key + " version " + version + " is not served");
        }
        if (version > api.maxVersion()) {
            // The rest of a header from the future cannot be parsed.
            return new RequestHeader(api, version, correlationId, null);
        }
        // The client id keeps its two-byte length in flexible versions too.
        String clientId = hasClientId(api, version) ? in.readString(false, true) : null;
        if (api.isFlexible(version)) {
            in.skipTaggedFields();
        }
        return new RequestHeader(api, version, correlationId, clientId);
    }

    public void write(WireWriter out) {
        out.writeInt16(api.id());
        out.writeInt16(version);
        out.writeInt32(correlationId);
        if (hasClientId(api, version)) {
            out.writeString(clientId, false, true);
        }
        if (api.isFlexible(version)) {
            out.writeUnsignedVarint(0);
        }
    }

    public void writeResponseHeader(WireWriter out) {
        out.writeInt32(correlationId);
        if (responseHasTags()) {
            out.writeUnsignedVarint(0);
        }
    }

    public void readResponseHeader(WireReader in) {
        int answered = in.readInt32();
        if (answered != correlationId) {
            throw new MalformedMessageException("request " + correlationId + " got the answer to " + answered);
        }
        if (responseHasTags()) {
            in.skipTaggedFields();
        }
    }

    /** One request is older than the client id. */
    private static boolean hasClientId(ApiKey api, int version) {
        return api != ApiKey.CONTROLLED_SHUTDOWN || version > 0;
    }

    /** A client reads the answer to ApiVersions before it knows which versions the server has. */
    private boolean responseHasTags() {
        return api != ApiKey.API_VERSIONS && api.isFlexible(version);
    }
}
