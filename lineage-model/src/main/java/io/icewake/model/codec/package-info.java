@NullMarked
package io.icewake.model.codec;

import org.jspecify.annotations.NullMarked;
