@NullMarked
package io.icewake.delivery.storage;

import org.jspecify.annotations.NullMarked;
