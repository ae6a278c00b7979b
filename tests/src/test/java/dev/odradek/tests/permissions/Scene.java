package dev.odradek.tests.permissions;

import dev.odradek.common.Uuid;
import dev.odradek.common.resource.ResourceType;
import java.util.Base64;

/**
 * What one caller's requests are about, all under one prefix: a topic with a record, a spare topic, a group with an
 * offset, an open transaction, and a user with a token and an ACL. {@link Stage} sets it up.
 *
 * @param inEarnest whether the requests do all the damage that they can if they get through. Otherwise they leave the
 *     broker and each other alone: they only validate, or are stale or mistaken in a way that shows after the
 *     permission has been checked.
 */
record Scene(String prefix, boolean inEarnest, Uuid topicId, Uuid spareId, long producerId, Token token) {
    static final Scene BLANK = new Scene("", false, Uuid.ZERO_UUID, Uuid.ZERO_UUID, 0, new Token("", ""));

    record Token(String id, String base64Hmac) {
        byte[] hmac() {
            return Base64.getDecoder().decode(base64Hmac);
        }
    }

    /** Only the names, before anything exists. */
    static Scene named(String prefix) {
        return BLANK.under(prefix);
    }

    Scene under(String otherPrefix) {
        return new Scene(otherPrefix, inEarnest, topicId, spareId, producerId, token);
    }

    String topic() {
        return prefix + "topic";
    }

    String spareTopic() {
        return prefix + "spare";
    }

    String missingTopic() {
        return prefix + "missing";
    }

    String group() {
        return prefix + "group";
    }

    String transactionalId() {
        return prefix + "transaction";
    }

    String user() {
        return prefix + "user";
    }

    String nameOf(ResourceType type) {
        return switch (type) {
            case TOPIC -> topic();
            case GROUP -> group();
            case TRANSACTIONAL_ID -> transactionalId();
            case USER -> "User:" + user();
            case DELEGATION_TOKEN -> token.id();
            case CLUSTER -> "kafka-cluster";
            case ANY, UNKNOWN -> throw new IllegalArgumentException(type.name());
        };
    }

    boolean validateOnly() {
        return !inEarnest;
    }

    int brokerId() {
        return inEarnest ? 0 : 99;
    }

    int controllerEpoch() {
        return inEarnest ? Integer.MAX_VALUE : -1;
    }

    /** For the requests that would end the transaction. */
    long endingProducerId() {
        return inEarnest ? producerId : Long.MAX_VALUE;
    }
}
