-- A game loop: systems update the entities that have their components.
local seed = 5
local function random()
  seed = seed * 16807 % 2147483647
  return seed / 2147483647
end

local entities, spawned = {}, 0
local function spawn()
  spawned = spawned + 1
  local entity = {position = {x = random() * 100, y = random() * 100}}
  if random() < 0.8 then entity.velocity = {x = random() - 0.5, y = random() - 0.5} end
  if random() < 0.5 then entity.health = {points = 50 + random() * 100, poison = random()} end
  if random() < 0.3 then entity.sprite = {frame = 1, frames = 8, clock = 0} end
  entities[#entities + 1] = entity
end

local function bounce(position, velocity, axis)
  position[axis] = position[axis] + velocity[axis]
  if position[axis] < 0 or position[axis] > 100 then velocity[axis] = -velocity[axis] end
end

local systems = {
  {needs = "velocity", update = function(entity, velocity)
    bounce(entity.position, velocity, "x")
    bounce(entity.position, velocity, "y")
  end},
  {needs = "health", update = function(entity, health)
    health.points = health.points - health.poison
    entity.dead = health.points <= 0
  end},
  {needs = "sprite", update = function(_, sprite)
    sprite.clock = sprite.clock + 0.3
    sprite.frame = math.floor(sprite.clock) % sprite.frames + 1
  end},
}

for _ = 1, 1000 do spawn() end
for _ = 1, 4000 do
  for _, system in ipairs(systems) do
    for _, entity in ipairs(entities) do
      local component = entity[system.needs]
      if component then system.update(entity, component) end
    end
  end
  for i = #entities, 1, -1 do
    if entities[i].dead then
      table.remove(entities, i)
      spawn()
    end
  end
end
print(spawned, ("%.3f"):format(entities[1].position.x))
