package dev.odradek.server.group;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.JoinGroupRequest;
import dev.odradek.protocol.message.JoinGroupResponse;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A JoinGroup request and who sent it.
 *
 * @param memberId the one in the request, or a new one if that is empty
 */
public record Joiner(JoinGroupRequest request, int version, String memberId, String clientId, String clientHost) {
    private static final int FIRST_VERSION_THAT_ASKS_FOR_AN_ID = 4;
    private static final int FIRST_VERSION_WITH_NULL_PROTOCOL = 7;
    private static final int FIRST_VERSION_THAT_SKIPS_ASSIGNMENT = 9;

    /** Keeps an id within the protocol's limit on strings, whatever the client calls itself. */
    private static final int MAX_ID_PREFIX_CHARACTERS = 1000;

    public static Joiner of(JoinGroupRequest request, int version, String clientId, String clientHost) {
        String memberId = request.memberId().isEmpty()
                ? newMemberId(Objects.requireNonNullElse(request.groupInstanceId(), clientId))
                : request.memberId();
        return new Joiner(request, version, memberId, clientId, clientHost);
    }

    public static JoinGroupResponse refusal(ErrorCode error, String memberId, int version) {
        return new JoinGroupResponse()
                .errorCode(error)
                .memberId(memberId)
                .protocolName(version >= FIRST_VERSION_WITH_NULL_PROTOCOL ? null : "");
    }

    JoinGroupResponse refusal(ErrorCode error) {
        return refusal(error, error == ErrorCode.MEMBER_ID_REQUIRED ? memberId : request.memberId(), version);
    }

    boolean isAnonymous() {
        return request.memberId().isEmpty();
    }

    @Nullable
    String instanceId() {
        return request.groupInstanceId();
    }

    /** Such a client first fetches an id, so that its retries do not each add a member. */
    boolean needsIdFirst() {
        return isAnonymous() && instanceId() == null && version >= FIRST_VERSION_THAT_ASKS_FOR_AN_ID;
    }

    boolean canSkipAssignment() {
        return version >= FIRST_VERSION_THAT_SKIPS_ASSIGNMENT;
    }

    /** Each protocol's metadata by its name, best liked first. */
    Map<String, byte[]> protocols() {
        Map<String, byte[]> protocols = new LinkedHashMap<>();
        request.protocols().forEach(protocol -> protocols.putIfAbsent(protocol.name(), protocol.metadata()));
        return protocols;
    }

    private static String newMemberId(String name) {
        StringBuilder id = new StringBuilder();
        name.codePoints().limit(MAX_ID_PREFIX_CHARACTERS).forEach(id::appendCodePoint);
        return id.append('-').append(UUID.randomUUID()).toString();
    }
}
