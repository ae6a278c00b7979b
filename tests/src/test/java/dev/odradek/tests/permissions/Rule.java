package dev.odradek.tests.permissions;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.message.CreateAclsRequest;

/** An ACL, before it is known whose it is and which {@link Scene} it is about. */
record Rule(
        boolean allows, AclOperation operation, ResourceType type, Pattern pattern, String host, boolean ofEveryone) {
    private static final int LITERAL_CODE = 3;
    private static final int PREFIXED_CODE = 4;
    private static final int DENY_CODE = 2;
    private static final int ALLOW_CODE = 3;

    enum Pattern {
        /** The scene's prefix, or the name of a resource that lacks it. */
        SCENE,
        LITERAL,
        WILDCARD,
        /** A prefix that is the whole name. */
        WHOLE_PREFIX,
        /** It matches nothing, and neither do those below. */
        LONGER_PREFIX,
        PREFIX_AS_LITERAL,
        STAR_AS_PREFIX
    }

    static Rule allow(AclOperation operation, ResourceType type) {
        return new Rule(true, operation, type, Pattern.SCENE, "*", false);
    }

    static Rule deny(AclOperation operation, ResourceType type) {
        return new Rule(false, operation, type, Pattern.SCENE, "*", false);
    }

    Rule matching(Pattern other) {
        return new Rule(allows, operation, type, other, host, ofEveryone);
    }

    Rule from(String address) {
        return new Rule(allows, operation, type, pattern, address, ofEveryone);
    }

    Rule forEveryone() {
        return new Rule(allows, operation, type, pattern, host, true);
    }

    CreateAclsRequest.Creation toCreation(String user, Scene scene) {
        String name = scene.nameOf(type);
        boolean inScene = name.startsWith(scene.prefix());
        var creation = new CreateAclsRequest.Creation()
                .resourceType(type.code())
                .principal("User:" + (ofEveryone ? "*" : user))
                .host(host)
                .operation(operation.code())
                .permissionType(allows ? ALLOW_CODE : DENY_CODE)
                .resourcePatternType(LITERAL_CODE);
        return switch (pattern) {
            case SCENE ->
                inScene
                        ? creation.resourceName(scene.prefix()).resourcePatternType(PREFIXED_CODE)
                        : creation.resourceName(name);
            case LITERAL -> creation.resourceName(name);
            case WILDCARD -> creation.resourceName("*");
            case WHOLE_PREFIX -> creation.resourceName(name).resourcePatternType(PREFIXED_CODE);
            case LONGER_PREFIX -> creation.resourceName(name + "s").resourcePatternType(PREFIXED_CODE);
            case PREFIX_AS_LITERAL -> creation.resourceName(scene.prefix());
            case STAR_AS_PREFIX -> creation.resourceName("*").resourcePatternType(PREFIXED_CODE);
        };
    }
}
